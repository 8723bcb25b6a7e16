// Pan and zoom of the picture inside its viewport. The picture cannot be moved out of sight.

const MARGIN = 12;
const MIN_SCALE = 0.02;
const MAX_SCALE = 8;
const MAX_FITTED_SCALE = 1.1;
/** Below this, text cannot be read, and a first look at a part of the graph is of more use than all of it. */
const READABLE_SCALE = 0.7;
/** A node is in sight if this much of it is. */
const GLIMPSE = 24;
/** How far the pointer moves before a click becomes a drag. */
const DRAG_DISTANCE = 4;

interface Step {
    dx: number;
    dy: number;
}

function length({ dx, dy }: Step): number {
    return Math.hypot(dx, dy);
}

/** Along one axis: a small picture stays inside the viewport, and a large one keeps covering it. */
function confine(offset: number, pictureSize: number, viewportSize: number): number {
    const atStart = MARGIN;
    const atEnd = viewportSize - MARGIN - pictureSize;
    return clamp(offset, Math.min(atStart, atEnd), Math.max(atStart, atEnd));
}

function clamp(value: number, least: number, most: number): number {
    return Math.min(most, Math.max(least, value));
}

export class Camera {
    private x = 0;
    private y = 0;
    private scale = 1;
    /** Until the user moves the picture, it keeps fitting a viewport that changes size. */
    private automatic = true;
    private followed: Element[] = [];

    /** `onClick` gets the element under a press that did not become a drag. */
    constructor(
        private readonly viewport: HTMLElement,
        private readonly picture: HTMLElement,
        onClick: (target: Element) => void,
    ) {
        new ResizeObserver(() => this.keepInSight()).observe(viewport);
        viewport.addEventListener('wheel', (event) => this.wheel(event), { passive: false });
        viewport.addEventListener('pointerdown', (event) => this.press(event, onClick));
    }

    /** Starts over with a new picture. */
    reset(): void {
        this.automatic = true;
    }

    /** Names the cursor's nodes. Once the user has moved the picture, only a move of the cursor brings them into sight. */
    follow(nodes: Element[], cursorMoved: boolean): void {
        this.followed = nodes;
        if (cursorMoved) {
            this.reveal();
        } else {
            this.settle();
        }
    }

    /** After a change to the picture or the viewport, keeps the user's pan and zoom if they still show a node. */
    keepInSight(): void {
        if (this.viewport.clientWidth === 0) {
            return;
        }
        if (!this.automatic) {
            this.move(this.x, this.y);
            this.automatic = !this.showsAny(this.nodes());
        }
        this.settle();
    }

    private settle(): void {
        if (this.automatic) {
            this.fit(READABLE_SCALE);
            this.reveal();
            this.showSomeNode();
            this.automatic = true;
        }
    }

    fit(leastScale = MIN_SCALE): void {
        const width = this.viewport.clientWidth - 2 * MARGIN;
        const height = this.viewport.clientHeight - 2 * MARGIN;
        const { offsetWidth, offsetHeight } = this.picture;
        if (offsetWidth > 0 && width > 0) {
            this.scale = Math.max(leastScale, Math.min(width / offsetWidth, height / offsetHeight, MAX_FITTED_SCALE));
            this.move(MARGIN + (width - offsetWidth * this.scale) / 2, MARGIN);
        }
    }

    pan(dx: number, dy: number): void {
        this.move(this.x + dx, this.y + dy);
        this.showSomeNode();
    }

    /** Keeps the point (`x`, `y`) of the viewport still. */
    zoom(factor: number, x = this.viewport.clientWidth / 2, y = this.viewport.clientHeight / 2): void {
        const scale = clamp(this.scale * factor, MIN_SCALE, MAX_SCALE);
        const ratio = scale / this.scale;
        this.scale = scale;
        this.move(x - (x - this.x) * ratio, y - (y - this.y) * ratio);
        this.showSomeNode();
    }

    private nodes(): Element[] {
        return [...this.picture.querySelectorAll('[data-node]')];
    }

    /** The shortest move that gives a glimpse of a node. */
    private stepTo(node: Element): Step {
        const frame = this.viewport.getBoundingClientRect();
        const box = node.getBoundingClientRect();
        const glimpse = Math.min(GLIMPSE, box.width, box.height);
        return {
            dx: clamp(0, frame.left + glimpse - box.right, frame.right - glimpse - box.left),
            dy: clamp(0, frame.top + glimpse - box.bottom, frame.bottom - glimpse - box.top),
        };
    }

    private showsAny(nodes: Element[]): boolean {
        return nodes.some((node) => length(this.stepTo(node)) === 0);
    }

    /** A large picture has empty corners. From one, this moves to the nearest node. */
    private showSomeNode(): void {
        const steps = this.nodes().map((node) => this.stepTo(node));
        const [shortest] = steps.sort((a, b) => length(a) - length(b));
        if (shortest) {
            this.move(this.x + shortest.dx, this.y + shortest.dy);
        }
    }

    /** Centres the first of the cursor's nodes, unless one of them is in sight already. */
    private reveal(): void {
        const frame = this.viewport.getBoundingClientRect();
        const box = this.followed[0]?.getBoundingClientRect();
        if (!box || frame.width === 0 || this.showsAny(this.followed)) {
            return;
        }

        const isCutOff = box.left < frame.left || box.right > frame.right;
        const dx = frame.x + (frame.width - box.width) / 2 - box.x;
        const dy = frame.y + (frame.height - box.height) / 2 - box.y;
        this.pan(isCutOff ? dx : 0, dy);
    }

    private move(x: number, y: number): void {
        this.x = confine(x, this.picture.offsetWidth * this.scale, this.viewport.clientWidth);
        this.y = confine(y, this.picture.offsetHeight * this.scale, this.viewport.clientHeight);
        this.automatic = false;
        this.picture.style.transform = `translate(${this.x}px, ${this.y}px) scale(${this.scale})`;
    }

    /** Browsers report a pinch as the wheel with Ctrl held. */
    private wheel(event: WheelEvent): void {
        event.preventDefault();
        if (event.ctrlKey || event.metaKey) {
            const frame = this.viewport.getBoundingClientRect();
            this.zoom(Math.exp(-clamp(event.deltaY, -25, 25) / 125), event.clientX - frame.x, event.clientY - frame.y);
        } else {
            this.pan(-event.deltaX, -event.deltaY);
        }
    }

    private press(press: PointerEvent, onClick: (target: Element) => void): void {
        if (press.button !== 0) {
            return;
        }

        const { x, y } = this;
        const gesture = new AbortController();
        const options = { signal: gesture.signal };
        let dragged = false;
        this.viewport.setPointerCapture(press.pointerId);
        this.viewport.addEventListener(
            'pointermove',
            (event) => {
                const dx = event.clientX - press.clientX;
                const dy = event.clientY - press.clientY;
                dragged ||= Math.hypot(dx, dy) > DRAG_DISTANCE;
                if (dragged) {
                    this.move(x + dx, y + dy);
                }
            },
            options,
        );
        this.viewport.addEventListener(
            'pointerup',
            () => {
                if (!dragged && press.target instanceof Element) {
                    onClick(press.target);
                }
            },
            options,
        );
        this.viewport.addEventListener('lostpointercapture', () => gesture.abort(), options);
    }
}
