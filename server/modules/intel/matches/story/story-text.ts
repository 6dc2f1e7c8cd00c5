// A match's story as plain text. What it names outside our network is defanged.
import type { EventRecord } from '#contract/routes/intel/events.ts';
import type { MatchStory, StoryMachine } from '#contract/routes/intel/matches.ts';
import { EVENT_LABELS, subjectOf } from '#contract/terms/events.ts';
import { tlpLabel } from '#contract/terms/intel.ts';
import { toPlainTime } from '#contract/time.ts';
import { defang, defangWords } from '#contract/values/defang.ts';

type Story = Omit<MatchStory, 'summary'>;

const plainTime = (time: string): string => toPlainTime(Date.parse(time));
const machinesIn = (count: number): string => `${count} machine${count === 1 ? '' : 's'}`;

/** Names and titles come from logs and reports, and must not start a line of their own. */
const inline = (text: string): string => defangWords(text.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, ' '));

const nameOf = ({ name, address }: StoryMachine): string =>
  name ? `${inline(name)} (${address})` : address;

function describeMachine(machine: StoryMachine): string {
  const { firstSeen, lastSeen, way } = machine;
  const last = lastSeen === firstSeen ? '' : `, last ${plainTime(lastSeen)}`;
  return `- ${plainTime(firstSeen)}  ${nameOf(machine)}: ${EVENT_LABELS[way]}${last}`;
}

function section(title: string, lines: string[]): string[] {
  return lines.length > 0 ? ['', title, ...lines] : [];
}

export function summaryOf(story: Story): string {
  const { indicator, machineCount, tlp, rank, reasons, articles } = story;
  const more = machineCount - story.story.length;
  const where = machineCount > 0 ? `on ${machinesIn(machineCount)}` : 'in your traffic';
  const shared = story.sharedHosts.map(({ host, machines, otherMachines }) => {
    const others = otherMachines.length > 0 ? `, and also ${otherMachines.join(', ')}` : '';
    return `- ${defang(host)}: ${machinesIn(machines.length)}${others}`;
  });

  return [
    ...(tlp ? [tlpLabel(tlp)] : []),
    `${defang(indicator)} was seen ${where}.`,
    `First ${plainTime(story.firstSeen)} UTC, last ${plainTime(story.lastSeen)} UTC.`,
    `Named in: ${inline(articles.map(({ title }) => title).join('; '))}`,
    `Rank: ${rank}${reasons.map((reason) => `. ${inline(reason)}`).join('')}`,
    ...section('Machines, earliest first (UTC):', [
      ...story.story.map(describeMachine),
      ...(more > 0 ? [`- and ${more} more`] : []),
    ]),
    ...section('Rare hosts that they share, which no intelligence names:', shared),
  ].join('\n');
}

function describeEvent(event: EventRecord): string {
  const hash = event.sha256 ?? event.sha1 ?? event.md5;
  return [
    `${EVENT_LABELS[event.way]}:`,
    event.signature && inline(event.signature),
    defang(subjectOf(event) ?? ''),
    hash,
    event.blocked && '(blocked)',
  ]
    .filter(Boolean)
    .join(' ');
}

/** The events of all its machines in one order. Those of the match itself have a star. */
export function timelineOf({ story }: Story): string {
  const rows = story.flatMap((machine) => machine.events.map((event) => ({ machine, event })));
  return rows
    .sort((a, b) => a.event.time.localeCompare(b.event.time))
    .map(({ machine, event }) => {
      const repeats = event.repeats > 1 ? ` ×${event.repeats}` : '';
      const mark = event.isMatch ? '*' : ' ';
      return `${plainTime(event.time)} ${mark} ${nameOf(machine)}  ${describeEvent(event)}${repeats}`;
    })
    .join('\n');
}
