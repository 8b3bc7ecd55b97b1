import { provideVSCodeDesignSystem, vsCodeButton } from '@vscode/webview-ui-toolkit';
import { h, type ComponentChildren, type VNode } from 'preact';

// The toolkit is archived upstream, so only this file knows about it.
provideVSCodeDesignSystem().register(vsCodeButton());

interface ActionProps {
  onClick: () => void;
  children: ComponentChildren;
}

export function Button({ primary, onClick, children }: ActionProps & { primary?: boolean }): VNode {
  return h('vscode-button', { appearance: primary ? 'primary' : 'secondary', onClick }, children) as VNode;
}

export type IconName =
  'chevron' | 'check' | 'warning' | 'error' | 'info' | 'blocked' | 'question' | 'shield' | 'file' | 'back';

export function Icon({ name }: { name: IconName }): VNode {
  return <span class={`icon icon-${name}`} aria-hidden="true" />;
}
