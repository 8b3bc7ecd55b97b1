import * as vscode from 'vscode';
import { COPILOT_AGENT } from '../../cli/copilot/constants';
import { copilotRunsItself } from '../../cli/relay/options';
import { isFired } from '../../hooks/events';
import { redactOutput, shownCommand } from '../../hooks/redact';
import { hooksOf } from '../../hooks/sources/group';
import { visibleLine } from '../../hooks/text';
import { faultMessage } from '../../trust/decisions';
import type { ActivityView, HookView, Overview } from '../../webview/protocol';
import { factsOf } from '../hookFacts';
import { statusReader } from '../hookStatus';
import { RESTRICTED, type Services } from '../services';
import { groupView } from './groupView';
import { shortPath } from './shortPath';

const MAX_PROBLEMS_SHOWN = 500;

export function overviewOf(services: Services): { overview: Overview; hooks: HookView[] } {
  const { catalog, engine, runLog } = services;
  const judge = engine.gate.now();
  const { decisions } = judge;
  const { folders } = catalog;
  const groups = catalog.groups();
  const statusOf = statusReader(services);
  const short = (file: string): string => shortPath(file, folders, engine.places.home);

  const hooks = groups.flatMap(hooksOf).map((placed) => ({
    ...factsOf(placed, judge, folders),
    command: shownCommand(placed.hook),
    on: placed.group.kind === 'managed' ? undefined : decisions.isOn(judge.idOf(placed)),
    status: statusOf(placed),
    testable: isFired(placed.hook.event),
  }));

  const problems = catalog.problems().sort((a, b) => a.severity.localeCompare(b.severity));
  const overview = {
    runHooks: decisions.runHooks,
    copilot: { connected: services.copilot.connected, runsSomeItself: groups.some(copilotRunsItself) },
    alerts: [
      ...catalog.relayWarnings(groups).map(visibleLine),
      ...(vscode.workspace.isTrusted ? [] : [RESTRICTED]),
      ...(decisions.fault === undefined ? [] : [visibleLine(faultMessage(decisions.fault))]),
      ...(runLog.isFromNewerVersion
        ? ['The run history was written by a newer Hookline, so new runs are not saved.']
        : []),
    ],
    groups: groups.map((group) => groupView(group, services)),
    problemCount: problems.length,
    problems: problems.slice(0, MAX_PROBLEMS_SHOWN).map(({ severity, message, file, line }) => ({
      severity,
      message: visibleLine(redactOutput(message)),
      file,
      line,
      source: `${short(file)}:${line}`,
    })),
    lastGoodScan: catalog.lastGoodScan,
  };
  return { overview, hooks };
}

export function activityView({ activity }: Services): ActivityView {
  const [last] = activity.traces;
  const others = [...activity.agents].filter((agent) => agent !== '@hookline' && agent !== COPILOT_AGENT);
  return {
    agents: ['@hookline', ...others].map(visibleLine),
    lastEvent: last && { at: last.at, label: visibleLine(`${last.event} from ${last.agent}`) },
  };
}
