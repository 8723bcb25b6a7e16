// Takes docs/images/vscode.png. Run `npm run package` first.

import { Editor } from './editor';

async function main(): Promise<void> {
    const editor = new Editor({
        settings: {
            'editor.minimap.enabled': false,
            'workbench.colorTheme': 'Default Dark Modern',
            'workbench.activityBar.location': 'hidden',
            'window.commandCenter': false,
            'workbench.layoutControl.enabled': false,
            'window.title': 'glassc',
            'breadcrumbs.enabled': false,
            'editor.fontFamily': 'DejaVu Sans Mono',
            'editor.fontSize': 13,
        },
    });
    try {
        const code = await editor.start({ width: 1500, height: 800 }, 1.5);
        await code.open('primes.sy');
        await code.command('View: Close Primary Side Bar');
        await code.goTo(13, 17);
        await code.command('glassc: Show Assembly');
        await code.view.locator('.codelens-decoration a').first().waitFor();
        await code.goTo(13, 17);
        await code.command('glassc: Show Control-Flow Graph');
        await code.graph.locator('.node.cursor').first().waitFor();
        await code.page.locator('.tab', { hasText: 'cfg' }).click();
        await code.command('View: Move Editor into Right Group');
        await code.command('View: Reset Editor Group Sizes');
        await code.graph.locator('#fit').click();
        await code.goTo(13, 17);
        await code.page.mouse.move(0, 0);
        await code.page.waitForTimeout(3000);
        await code.page.screenshot({ path: '../../docs/images/vscode.png' });
    } finally {
        await editor.stop();
    }
}

void main();
