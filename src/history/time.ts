let formats: Record<'today' | 'earlier', Intl.DateTimeFormat> | undefined;

/** The time alone for today; the date too for any other day. */
export function timeLabel(at: number): string {
  formats ??= {
    today: new Intl.DateTimeFormat(undefined, { timeStyle: 'medium' }),
    earlier: new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' }),
  };
  return formats[new Date(at).toDateString() === new Date().toDateString() ? 'today' : 'earlier'].format(at);
}
