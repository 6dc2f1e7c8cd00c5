/** One Suricata EVE reply. Each answer is `[name, type, data]`; the first name is the one asked. */
export function eveReply(timestamp, ...answers) {
  const dns = {
    version: 2,
    type: 'answer',
    rrname: answers[0][0],
    rrtype: 'A',
    answers: answers.map(([rrname, rrtype, rdata]) => ({ rrname, rrtype, rdata })),
  };
  return `${JSON.stringify({ timestamp, event_type: 'dns', dns })}\n`;
}

/** One line of Common Output Format, which reports a span and a running count. */
export function cofSpan(rrname, rdata, first, last, count = 1) {
  const [time_first, time_last] = [first, last].map((time) => Date.parse(time) / 1000);
  return `${JSON.stringify({ rrname, rrtype: 'A', rdata, time_first, time_last, count })}\n`;
}
