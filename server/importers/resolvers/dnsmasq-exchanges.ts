import { addressType } from '#server/importers/dns-answers.ts';

interface Asker {
  client: string;
  type: string;
  time: number;
}

/** A line that says `SOURCE NAME is DATA`. With `log-queries=extra` it has a serial and a client. */
export interface AnswerLine {
  time: number;
  source: string;
  name: string;
  data: string;
  serial?: string;
  client?: string;
}

export interface PlacedAnswer {
  /** The name that was asked for, where `name` may be the end of its CNAMEs. */
  asked: string;
  clients: string[];
  /** The name that the line before gave as an alias, which points to this line's name. */
  alias: string | null;
}

export const CNAME = '<CNAME>';
const LONGEST_WAIT_MS = 20_000;
const MOST_WAITING_NAMES = 5000;
const MOST_ASKERS = 200;

function typeOf(data: string): string | null {
  if (data === 'NODATA-IPv4') return 'A';
  return data === 'NODATA-IPv6' ? 'AAAA' : addressType(data);
}

/** dnsmasq writes each record of a reply on a line, and by default does not say whose reply it is. */
export class Exchanges {
  private readonly waiting = new Map<string, Asker[]>();
  private last: (AnswerLine & PlacedAnswer & { given: string[] }) | null = null;

  noteQuery(name: string, asker: Asker): void {
    if (this.waiting.size >= MOST_WAITING_NAMES) {
      this.waiting.delete(this.waiting.keys().next().value ?? '');
    }
    this.waiting.set(name, [...this.askersOf(name, asker.time).slice(-MOST_ASKERS), asker]);
    this.endReply();
  }

  /** The lines of one reply are never apart. */
  endReply(): void {
    this.last = null;
  }

  place(line: AnswerLine): PlacedAnswer {
    const { name, data } = line;
    const last = this.last?.serial === line.serial ? this.last : null;
    const type = addressType(data);
    const isSameSet = type && last?.name === name && type === addressType(last.data);
    if (last && isSameSet && !last.given.includes(data) && last.given.length < MOST_ASKERS) {
      last.given.push(data);
      return { ...last, alias: null };
    }

    // A reply can end on a CNAME, and the next line then answers a query of its own.
    const isOwnReply =
      !line.serial && line.source === 'reply' && this.askersOf(name, line.time).length > 0;
    const chain = last?.data === CNAME && last.name !== name && !isOwnReply ? last : null;
    const asked = chain?.asked ?? name;
    const answered = data === CNAME ? [] : this.takeAskers(asked, line);
    const clients = line.client ? [line.client] : answered;
    this.last = { ...line, asked, clients, alias: chain?.name ?? null, given: [data] };
    return this.last;
  }

  private askersOf(name: string, time: number): Asker[] {
    return (this.waiting.get(name) ?? []).filter((each) => time - each.time <= LONGEST_WAIT_MS);
  }

  /** One forwarded reply serves all who wait for it. Any other answer follows its query at once. */
  private takeAskers(name: string, { source, data, time }: AnswerLine): string[] {
    const askers = this.askersOf(name, time);
    const type = typeOf(data);
    const isFor = (asker: Asker): boolean =>
      type ? asker.type === type : data === 'NXDOMAIN' || !/^A+$/.test(asker.type);
    const served = source === 'reply' ? askers.filter(isFor) : askers.slice(-1);

    const left = askers.filter((asker) => !served.includes(asker));
    if (left.length > 0) this.waiting.set(name, left);
    else this.waiting.delete(name);
    return [...new Set(served.map(({ client }) => client))];
  }
}
