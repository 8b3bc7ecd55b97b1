import { Agent } from '../../agent/agent';
import type { Attachment } from '../../agent/attachments';
import type { EarlierTurn } from '../../agent/conversation';
import { manageHooks } from '../../agent/manage/tool';
import type { Model } from '../../agent/model';
import { protectionOf } from '../../agent/protection';
import { OpenFiles } from '../../agent/tools/openFiles';
import type { Tool } from '../../agent/tools/tool';
import type { TurnEnd } from '../../agent/turn';
import type { Access, Notice } from '../../api';
import { addIfNew } from '../../base/values';
import type { HookSession } from '../../engine/session';
import { hooksOf, ruleSetOf } from '../../hooks/sources/group';
import { awaitsApproval, awaitsTrust, type Review } from '../../trust/review';
import { hookManager } from '../manageHooks';
import { OWN_AGENT, showNotice } from '../messages';
import type { Services } from '../services';
import type { TrustFlow } from '../trust/trustFlow';
import { unsavedIn } from '../unsaved';
import type { Buttons } from './buttons';
import { askInChat, showFullAccessCard, showTrustCard } from './cards';
import { withOtherNames } from './otherNames';
import type { TurnView } from './turnView';

export interface ChatServices extends Services {
  flow: TrustFlow;
  buttons: Buttons;
}

interface Request {
  prompt: string;
  model: Model;
  earlier: EarlierTurn[];
  attachments: Attachment[];
  tools: Tool[];
  onAccepted: () => void;
}

/** One conversation with `@hookline`, in one folder and one access mode. */
export class Chat {
  readonly session: HookSession;
  /** Whether SessionStart has fired. */
  started = false;
  /** The mode that the user was last told of. */
  private shownAccess: Access = 'ask';
  private view?: TurnView;
  private agent?: Agent;
  private readonly cardsShown = new Set<string>();
  /** The fingerprints of what Full access has shown. */
  private readonly listed = new Set<string>();
  private acknowledged?: string;
  private readonly lifetime = new AbortController();

  constructor(
    private readonly services: ChatServices,
    folder: string | undefined,
    resume?: string,
  ) {
    this.session = services.engine.session({
      agent: OWN_AGENT,
      folder,
      resume,
      filtersSearches: true,
      onNotice: (notice) => this.tell(notice),
      onStatus: (message) => this.view?.progress(message),
      onRun: ({ result }) => {
        if (result === 'ran') this.view?.countQuietRun();
      },
      canList: (group) =>
        this.view?.signal.aborted === false || this.listed.has(services.catalog.reviewOf(group).fingerprint),
      onFullAccess: (group) => this.informOfFullAccess(services.catalog.reviewOf(group)),
      ask: async (question, signal) => (await this.view?.askForHook(question, signal)) === true,
    });
  }

  /** Shows what hooks say in `view` for as long as `work` lasts. */
  async within<T>(view: TurnView, work: () => Promise<T>): Promise<T> {
    this.view = view;
    this.noticeRevocation(view);
    const watching = this.services.catalog.changed.on(() => this.noticeRevocation(view));
    try {
      return await work();
    } finally {
      watching.dispose();
      if (this.view === view) this.view = undefined;
      view.finish();
    }
  }

  async answer(request: Request, view: TurnView): Promise<TurnEnd> {
    const { signal } = view;
    await this.askForTrust(view);
    if (signal.aborted) return 'cancelled';
    const agent = this.agent ?? (await this.start(signal));
    // A cancel ends the SessionStart hooks, so the next prompt fires them again.
    if (signal.aborted) return 'cancelled';
    this.agent = agent;
    const manage = manageHooks(
      hookManager(this.services, this.services.flow, this.session.folder, this.session.chat),
      (proposal) => askInChat(view, proposal),
    );
    view.onModelText = (text) => this.session.transcript.addModelText(text);
    const attached = request.tools.map((tool) => withOtherNames(tool, this.session));
    return agent.turn({ ...request, extraTools: [manage, ...attached], ui: view, signal });
  }

  setAccess(access: Access): void {
    this.session.setAccess(access);
    this.shownAccess = access;
    this.services.catalog.chats.add(this.session.chat);
    this.acknowledged = undefined;
  }

  async end(reason: 'clear' | 'other'): Promise<void> {
    this.lifetime.abort();
    this.services.catalog.chats.delete(this.session.chat);
    if (this.started) await this.session.end(reason);
  }

  private noticeRevocation(view: TurnView): void {
    if (this.session.access === this.shownAccess || view.signal.aborted) return;
    this.setAccess(this.session.access);
    view.fullAccessEnded("You stopped trusting this folder's hooks.");
  }

  private async start(signal: AbortSignal): Promise<Agent> {
    const { context, engine } = this.services;
    this.started = true;
    const session = await this.session.start(signal);
    return new Agent({
      session,
      runner: session.runner,
      envFile: session.files.envFile,
      searchScript: context.asAbsolutePath('dist/search.js'),
      protection: protectionOf(
        engine,
        session.folder,
        [context.globalStorageUri.fsPath],
        () => this.services.catalog.folders,
      ),
      rules: () => engine.loader.groups(session.folder).map((group) => ruleSetOf(group, session.chat.cwd)),
      openFiles: new OpenFiles(unsavedIn, session),
      home: engine.places.home,
    });
  }

  /** Asks about the chat's folder, and each above it that has hooks. */
  private async askForTrust(view: TurnView): Promise<void> {
    const { flow, catalog } = this.services;
    for (const { key } of this.session.groupsFor().filter(({ kind }) => kind === 'folder')) {
      for (let review = catalog.review(key); review && !view.signal.aborted; review = catalog.review(key)) {
        const isExempt = this.services.engine.gate().isExempt(review.group, this.session.chat);
        const waits = !this.agent && awaitsTrust(review) && hooksOf(review.group).length > 0;
        if (isExempt) this.informOfFullAccess(review);
        if (isExempt || !flow.isOpen(review) || (!addIfNew(this.cardsShown, review.ticket) && !waits)) break;
        showTrustCard(view, review, flow, waits);
        if (!waits) break;
        await flow.settled(review, view.signal);
        if (catalog.review(key)?.trust === 'trusted') view.say('*Trusted*');
      }
    }
  }

  private informOfFullAccess(review: Review): void {
    const { view } = this;
    if (
      !awaitsApproval(review) ||
      hooksOf(review.group).length === 0 ||
      !this.services.store.current().runHooks
    )
      return;
    if (!view || this.acknowledged === review.fingerprint || !view.isFirstMention(review.fingerprint)) return;
    const { buttons, answer } = this.services.buttons.offer(['Got it'], this.lifetime.signal);
    showFullAccessCard(view, review, buttons, () => this.acknowledged === review.fingerprint);
    this.listed.add(review.fingerprint);
    void answer.then(() => (this.acknowledged = review.fingerprint));
  }

  /** An async hook can answer after the response has ended. */
  private tell(notice: Notice): void {
    if (this.view) this.view.notice(notice);
    else showNotice(notice, OWN_AGENT);
  }
}
