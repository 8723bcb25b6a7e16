// What the extension and the graph webview tell each other.

export interface GraphState {
    /** At most one of these is set: a graph too large to draw comes as text. */
    svg?: string;
    text?: string;
    /** Pan and zoom are kept for as long as this stays the same. */
    identity: string;
    subject: string;
    build: string;
    remark?: string;
    stale: boolean;
    overlays: string[];
    overlay?: string;
    passes: string[];
    pass?: string;
    /** The label of the button that limits the registers, if the view has one. */
    registers?: string;
}

/** The rows of a node that come from the cursor's line. */
export interface Highlight {
    node: string;
    rows: number[];
}

export type ToWebview = { kind: 'show'; state: GraphState } | { kind: 'highlight'; highlights: Highlight[]; reveal: boolean };

export const ACTIONS = ['ready', 'subject', 'build', 'registers', 'export-svg', 'export-dot'] as const;

export type FromWebview =
    { kind: (typeof ACTIONS)[number] } | { kind: 'overlay' | 'pass'; value: string } | { kind: 'reveal'; node: string; row?: number };
