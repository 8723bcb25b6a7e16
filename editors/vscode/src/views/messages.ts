// What the extension and the graph webview tell each other.

/** What VS Code keeps of a panel when the window reloads. */
export interface KeptState {
    /** The view's key in the store. */
    key: string;
}

export interface GraphState extends KeptState {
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
    nodeNames: string[];
    node?: string;
    /** Such as `step 3 of 12`, if the view has steps. */
    step?: string;
    offersRegisterLimit: boolean;
    /** Set if the view takes an input. One from a file is named, and is edited there. */
    input?: { text: string; fileLabel?: string };
    methods: string[];
    method?: string;
}

/** The rows of a node that come from the cursor's line. */
export interface Highlight {
    node: string;
    rows: number[];
}

export type ToWebview = { kind: 'show'; state: GraphState } | { kind: 'highlight'; highlights: Highlight[]; reveal: boolean };

/** The buttons that the extension acts on, by their ids. */
export const ACTIONS = ['subject', 'build', 'registers', 'input-file', 'export-svg', 'export-dot'] as const;

export type FromWebview =
    | { kind: (typeof ACTIONS)[number] | 'ready' | 'jump' }
    | { kind: 'overlay' | 'pass' | 'method' | 'node' | 'input'; value: string }
    | { kind: 'step'; by: 1 | -1 }
    | { kind: 'pick'; node: string }
    | { kind: 'reveal'; node: string; row?: number };
