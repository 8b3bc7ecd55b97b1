import { provideVSCodeDesignSystem, vsCodeButton } from '@vscode/webview-ui-toolkit';
import { h, type ComponentChildren, type VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';

// The toolkit is archived upstream, so only this file knows about it.
provideVSCodeDesignSystem().register(vsCodeButton());

interface ActionProps {
  onClick: () => void;
  children: ComponentChildren;
}

export function Button({ primary, onClick, children }: ActionProps & { primary?: boolean }): VNode {
  return h('vscode-button', { appearance: primary ? 'primary' : 'secondary', onClick }, children) as VNode;
}

/** A native button, since a page can hold thousands and the toolkit's are slow to make. */
export function Link({ onClick, children }: ActionProps): VNode {
  return (
    <button type="button" class="link" onClick={onClick}>
      {children}
    </button>
  );
}

export function Disclosure({ open, onClick, children }: ActionProps & { open: boolean }): VNode {
  return (
    <button type="button" class="link disclosure" aria-expanded={open} onClick={onClick}>
      <Icon name="chevron" />
      {children}
    </button>
  );
}

/** One of several views or filters. */
export function Choice({ chosen, onClick, children }: ActionProps & { chosen: boolean }): VNode {
  return (
    <button type="button" class="choice" aria-pressed={chosen} onClick={onClick}>
      {children}
    </button>
  );
}

export function IconButton(
  props: Partial<ActionProps> & { icon: IconName; label: string; open: boolean },
): VNode {
  const { icon, label, open, onClick, children } = props;
  return (
    <button type="button" class="icon-button" title={label} aria-expanded={open} onClick={onClick}>
      <Icon name={icon} />
      <span class="unseen">{label}</span>
      <span aria-hidden="true">{children}</span>
    </button>
  );
}

interface SwitchProps {
  /** A new object sets the switch to its `on`, also after a change that failed. */
  value: { on: boolean };
  label: string;
  onChange: (on: boolean) => void;
}

/** Moves at once, without waiting for the extension's answer. */
export function Switch({ value, label, onChange }: SwitchProps): VNode {
  const [on, setOn] = useState(value.on);
  useLayoutEffect(() => setOn(value.on), [value]);
  const flip = (): void => {
    setOn(!on);
    onChange(!on);
  };
  return (
    <button type="button" role="switch" class="switch" aria-checked={on} aria-label={label} onClick={flip} />
  );
}

export type IconName =
  | 'chevron'
  | 'check'
  | 'warning'
  | 'error'
  | 'info'
  | 'blocked'
  | 'question'
  | 'shield'
  | 'file'
  | 'history'
  | 'play';

export function Icon({ name }: { name: IconName }): VNode {
  return <span class={`icon icon-${name}`} aria-hidden="true" />;
}

export function Badge({
  tone,
  children,
}: {
  tone?: 'warning' | 'error';
  children: ComponentChildren;
}): VNode {
  return <span class={`badge ${tone ?? ''}`}>{children}</span>;
}
