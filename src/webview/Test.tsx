import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Button, Link } from './controls';
import { send } from './host';
import type { TestState } from './state';

export function Test({ hookId, test }: { hookId: string; test: TestState }): VNode {
  const editor = useRef<HTMLTextAreaElement>(null);
  const [running, setRunning] = useState(false);
  useLayoutEffect(() => editor.current?.focus(), []);
  useLayoutEffect(() => setRunning(false), [test]);

  const start = (): void => {
    setRunning(true);
    send({ type: 'test', hookId, event: editor.current?.value ?? '' });
  };
  return (
    <div class="drawer test">
      <label>
        <span class="hint">Sample event. The command really runs, but no tool does.</span>
        <textarea
          ref={editor}
          defaultValue={test.sample}
          rows={test.sample.split('\n').length}
          spellcheck={false}
        />
      </label>
      <div class="row">
        <Button onClick={running ? () => send({ type: 'cancelTest', hookId }) : start}>
          {running ? 'Cancel' : 'Run test'}
        </Button>
        {!running && test.result?.savable && (
          <Link onClick={() => send({ type: 'saveCase', hookId })}>Save as a case</Link>
        )}
      </div>
      <div class="test-result" role="status">
        {running ? <p>Running…</p> : test.result?.verdicts.map((verdict) => <p>{verdict}</p>)}
      </div>
      {!running &&
        test.result?.streams.map(([name, text]) => (
          <div>
            <span class="hint">{text ? name : `${name}: empty`}</span>
            {text && <code class="command">{text}</code>}
          </div>
        ))}
    </div>
  );
}
