// Pan and zoom of the picture inside its viewport.

const MARGIN = 12;
const MIN_SCALE = 0.02;
const MAX_SCALE = 8;
/** Below this, text cannot be read, and a first look at a part of the graph is of more use than all of it. */
const READABLE_SCALE = 0.7;
/** A node is in sight if this much of it is. */
const GLIMPSE = 24;
/** How far the pointer moves before a click becomes a drag. */
const DRAG_DISTANCE = 4;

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
        new ResizeObserver(() => this.settle()).observe(viewport);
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

    private settle(): void {
        if (this.automatic) {
            this.fit(READABLE_SCALE);
            this.reveal();
            this.automatic = true;
        }
    }

    fit(leastScale = MIN_SCALE): void {
        const [width, height] = [this.viewport.clientWidth - 2 * MARGIN, this.viewport.clientHeight - 2 * MARGIN];
        const { offsetWidth, offsetHeight } = this.picture;
        if (offsetWidth > 0 && width > 0) {
            this.scale = Math.max(leastScale, Math.min(width / offsetWidth, height / offsetHeight, 1.1));
            this.move(MARGIN + (width - offsetWidth * this.scale) / 2, MARGIN);
        }
    }

    pan(dx: number, dy: number): void {
        this.move(this.x + dx, this.y + dy);
    }

    /** Keeps the point (`x`, `y`) of the viewport still. */
    zoom(factor: number, x = this.viewport.clientWidth / 2, y = this.viewport.clientHeight / 2): void {
        const scale = Math.min(MAX_SCALE, Math.max(MIN_SCALE, this.scale * factor));
        const ratio = scale / this.scale;
        this.scale = scale;
        this.move(x - (x - this.x) * ratio, y - (y - this.y) * ratio);
    }

    /** Centres the first of the cursor's nodes, unless one of them is in sight already. */
    private reveal(): void {
        const frame = this.viewport.getBoundingClientRect();
        const boxes = this.followed.map((node) => node.getBoundingClientRect());
        const inSight = (box: DOMRect) =>
            box.right > frame.left + GLIMPSE &&
            box.left < frame.right - GLIMPSE &&
            box.bottom > frame.top + GLIMPSE &&
            box.top < frame.bottom - GLIMPSE;
        const [first] = boxes;
        if (first && frame.width > 0 && !boxes.some(inSight)) {
            const isCutOff = first.left < frame.left || first.right > frame.right;
            const [dx, dy] = [frame.x + (frame.width - first.width) / 2 - first.x, frame.y + (frame.height - first.height) / 2 - first.y];
            this.pan(isCutOff ? dx : 0, dy);
        }
    }

    private move(x: number, y: number): void {
        [this.x, this.y, this.automatic] = [x, y, false];
        this.picture.style.transform = `translate(${x}px, ${y}px) scale(${this.scale})`;
    }

    /** Browsers report a pinch as the wheel with Ctrl held. */
    private wheel(event: WheelEvent): void {
        event.preventDefault();
        if (event.ctrlKey || event.metaKey) {
            const frame = this.viewport.getBoundingClientRect();
            this.zoom(Math.exp(-Math.max(-25, Math.min(25, event.deltaY)) / 125), event.clientX - frame.x, event.clientY - frame.y);
        } else {
            this.pan(-event.deltaX, -event.deltaY);
        }
    }

    private press(press: PointerEvent, onClick: (target: Element) => void): void {
        if (press.button !== 0) {
            return;
        }
        const [x, y] = [this.x, this.y];
        const gesture = new AbortController();
        const options = { signal: gesture.signal };
        let dragged = false;
        this.viewport.setPointerCapture(press.pointerId);
        this.viewport.addEventListener(
            'pointermove',
            (event) => {
                const [dx, dy] = [event.clientX - press.clientX, event.clientY - press.clientY];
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
