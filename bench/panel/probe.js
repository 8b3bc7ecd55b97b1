// Put into every frame before its own scripts, so that the product needs no measuring code.
/* global window, document, Document, MutationObserver, requestAnimationFrame */
(() => {
  if (!window.frameElement) return;
  const EVERYTHING = { subtree: true, childList: true, attributes: true, characterData: true };

  /** A task that is posted from an animation frame runs once that frame is painted. */
  const painted = () =>
    new Promise((resolve) =>
      requestAnimationFrame(() => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => resolve(performance.now());
        port2.postMessage(null);
      }),
    );

  /** When the first change that makes `holds` true is painted. */
  const paintedWhen = (holds) =>
    new Promise((resolve, reject) => {
      setTimeout(() => reject(new Error(`Gave up waiting for: ${holds}`)), 15_000);
      const observer = new MutationObserver(() => {
        if (!holds()) return;
        observer.disconnect();
        resolve(painted());
      });
      observer.observe(document, EVERYTHING);
    });

  // The frame's first document is a placeholder. VS Code opens the real one to write the page into it.
  let content;
  const { open } = Document.prototype;
  Document.prototype.open = function (...args) {
    content = paintedWhen(() => document.querySelector('.hook'));
    return open.apply(this, args);
  };

  const sizeOf = (node) => 1 + [...node.childNodes].reduce((sum, child) => sum + sizeOf(child), 0);

  window.probe = {
    /** The script can start as soon as it and the styles before it have arrived. */
    async startToContent() {
      const files = performance.getEntriesByType('resource').filter(({ name }) => /webview\.\w+$/.test(name));
      if (files.length === 0) throw new Error('The page reported no load time for its script.');
      return (await content) - Math.max(...files.map(({ responseEnd }) => responseEnd));
    },

    /** The switch moves at once. Its row changes only when the extension has answered. */
    watchSwitch(control) {
      const row = control.closest('.hook');
      const wasOn = control.ariaChecked === 'true';
      const clicked = new Promise((resolve) =>
        control.addEventListener('click', ({ timeStamp }) => resolve(timeStamp), { once: true }),
      );
      const times = Promise.all([
        clicked,
        paintedWhen(() => control.ariaChecked === String(!wasOn)),
        paintedWhen(() => row.classList.contains('off') === wasOn),
      ]);
      this.result = () => times.then(([at, moved, done]) => ({ moved: moved - at, confirmed: done - at }));
    },

    async clickToShow(control, selector) {
      const shown = paintedWhen(() => document.querySelector(selector));
      const at = performance.now();
      control.click();
      return (await shown) - at;
    },

    watchTraffic() {
      const totals = { bytes: 0, nodes: 0 };
      const receive = ({ data }) => (totals.bytes += new Blob([JSON.stringify(data)]).size);
      const observer = new MutationObserver((records) => {
        for (const { addedNodes, removedNodes } of records)
          totals.nodes += [...addedNodes, ...removedNodes].reduce((sum, node) => sum + sizeOf(node), 1);
      });
      window.addEventListener('message', receive);
      observer.observe(document.body, EVERYTHING);
      this.result = () => {
        window.removeEventListener('message', receive);
        observer.disconnect();
        return totals;
      };
    },
  };
})();
