import { render } from 'preact';
import { listen, send } from './host';
import { Review } from './Review';
import './styles/base.css';
import './styles/hooks.css';
import './styles/review.css';

listen(({ review }) => render(review && <Review review={review} />, document.body));
send({ type: 'ready' });
