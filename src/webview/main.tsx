import { render } from 'preact';
import { App } from './App';
import { listen, send } from './host';
import { apply, NO_STATE } from './state';
import './styles/base.css';
import './styles/controls.css';
import './styles/overview.css';
import './styles/hooks.css';
import './styles/activity.css';
import './styles/review.css';

let state = NO_STATE;
listen((message) => {
  state = apply(state, message);
  render(<App state={state} />, document.body);
});
send({ type: 'ready' });
