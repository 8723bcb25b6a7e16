// The page inside a graph panel: its toolbar, and the server's SVG.

import { ACTIONS } from '../src/views/messages';
import type { FromWebview, GraphState, Highlight, KeptState, ToWebview } from '../src/views/messages';
import { Camera } from './camera';

const ZOOM_STEP = 1.25;
const PAN_STEP = 60;

const api = acquireVsCodeApi<KeptState>();

function post(message: FromWebview): void {
    api.postMessage(message);
}

function element(id: string): HTMLElement {
    const found = document.getElementById(id);
    if (!found) {
        throw new Error(`the page has no #${id}`);
    }
    return found;
}

const picture = element('picture');
const overlay = element('overlay') as HTMLSelectElement;
const pass = element('pass') as HTMLSelectElement;
const method = element('method') as HTMLSelectElement;
const picked = element('node') as HTMLSelectElement;
const input = element('input') as HTMLTextAreaElement;
const camera = new Camera(element('viewport'), picture, reveal);
let shown: GraphState | undefined;

/** Shows the source of what was clicked. */
function reveal(target: Element): void {
    const node = target.closest<SVGElement>('[data-node]')?.dataset.node;
    const row = target.closest<SVGElement>('[data-row]')?.dataset.row;
    if (node !== undefined) {
        post({ kind: 'reveal', node, row: row === undefined ? undefined : Number(row) });
    }
}

/** The camera captures the pointer, so the event's own target is not the node. */
function pick({ clientX, clientY }: MouseEvent): void {
    const node = document.elementFromPoint(clientX, clientY)?.closest<SVGElement>('[data-node]')?.dataset.node;
    if (node !== undefined) {
        post({ kind: 'pick', node });
    }
}

function setText(id: string, text: string | undefined): void {
    Object.assign(element(id), { textContent: text, hidden: !text });
}

function fill(select: HTMLSelectElement, none: string, values: string[], chosen = ''): void {
    select.replaceChildren(new Option(none, ''), ...values.map((value) => new Option(value, value)));
    select.value = chosen;
}

function showInput(sample: GraphState['input']): void {
    element('sample').hidden = !sample;
    input.placeholder = sample?.fileLabel ?? 'Type an input';

    // While the user types here, the box is ahead of the answers.
    const isTyping = document.hasFocus() && document.activeElement === input;
    if (!isTyping) {
        input.value = sample?.text ?? '';
    }
}

function show(state: GraphState): void {
    api.setState({ key: state.key });

    setText('subject', state.subject);
    setText('build', state.build);
    setText('remark', state.remark);
    setText('text', state.text);
    setText('step', state.step);
    fill(overlay, 'no overlay', state.overlays, state.overlay);
    fill(pass, 'pass…', state.passes, state.pass);
    fill(method, 'method…', state.methods, state.method);
    fill(picked, 'all nodes', state.nodeNames, state.node);
    showInput(state.input);

    element('registers').hidden = !state.offersRegisterLimit;
    overlay.hidden = state.overlays.length === 0;
    method.hidden = state.methods.length === 0;
    picked.hidden = state.nodeNames.length === 0;
    pass.hidden = state.passes.length === 0;
    element('stepping').hidden = state.passes.length === 0 && state.step === undefined;
    element('viewport').hidden = state.svg === undefined;
    document.body.classList.toggle('stale', state.stale);

    if (state.svg !== shown?.svg) {
        picture.replaceChildren(...(state.svg ? [new DOMParser().parseFromString(state.svg, 'image/svg+xml').documentElement] : []));
        camera.keepInSight();
    }
    if (state.identity !== shown?.identity) {
        camera.reset();
    }
    shown = state;
}

function highlight(highlights: Highlight[], cursorMoved: boolean): void {
    for (const marked of picture.querySelectorAll('.cursor')) {
        marked.classList.remove('cursor');
    }

    const nodes = highlights.flatMap(({ node: id, rows }) => {
        const node = picture.querySelector(`[data-node="${CSS.escape(id)}"]`);
        node?.classList.add('cursor');
        for (const row of rows) {
            node?.querySelector(`[data-row="${row}"]`)?.classList.add('cursor');
        }
        return node ?? [];
    });
    camera.follow(nodes, cursorMoved);
}

function step(by: 1 | -1): void {
    if (!element('stepping').hidden) {
        post({ kind: 'step', by });
    }
}

interface Control {
    /** The id of its button, if it has one. */
    button?: string;
    keys: string[];
    act: () => void;
}

const controls: Control[] = [
    { button: 'zoom-in', keys: ['+', '='], act: () => camera.zoom(ZOOM_STEP) },
    { button: 'zoom-out', keys: ['-'], act: () => camera.zoom(1 / ZOOM_STEP) },
    { button: 'fit', keys: ['0'], act: () => camera.fit() },
    { button: 'previous', keys: ['['], act: () => step(-1) },
    { button: 'next', keys: [']'], act: () => step(1) },
    { keys: ['ArrowLeft'], act: () => camera.pan(PAN_STEP, 0) },
    { keys: ['ArrowRight'], act: () => camera.pan(-PAN_STEP, 0) },
    { keys: ['ArrowUp'], act: () => camera.pan(0, PAN_STEP) },
    { keys: ['ArrowDown'], act: () => camera.pan(0, -PAN_STEP) },
    { keys: ['Escape'], act: () => post({ kind: 'jump' }) },
];

for (const { button, act } of controls) {
    if (button) {
        element(button).addEventListener('click', act);
    }
}
for (const kind of ACTIONS) {
    element(kind).addEventListener('click', () => post({ kind }));
}
overlay.addEventListener('change', () => post({ kind: 'overlay', value: overlay.value }));
pass.addEventListener('change', () => post({ kind: 'pass', value: pass.value }));
method.addEventListener('change', () => post({ kind: 'method', value: method.value }));
picked.addEventListener('change', () => post({ kind: 'node', value: picked.value }));
element('viewport').addEventListener('dblclick', pick);
input.addEventListener('input', () => post({ kind: 'input', value: input.value }));
document.addEventListener('keydown', (event) => {
    const isForField = event.target instanceof HTMLSelectElement || (event.target === input && event.key !== 'Escape');
    if (!(isForField || event.ctrlKey || event.metaKey || event.altKey)) {
        controls.find(({ keys }) => keys.includes(event.key))?.act();
    }
});
window.addEventListener('message', ({ data }: MessageEvent<ToWebview>) => {
    if (data.kind === 'show') {
        show(data.state);
    } else {
        highlight(data.highlights, data.reveal);
    }
});
post({ kind: 'ready' });
