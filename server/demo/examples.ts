import { campaign, company } from './story.ts';

/** Values to start from, shown on the home page while the demo is loaded. */
export const demoExamples = [
  { value: 'larkspur-login.example', description: 'A phishing site that has moved twice' },
  { value: '203.0.113.142', description: 'Its server today. What else is there?' },
  { value: company.domain, description: 'The company’s own domain and its subdomains' },
  {
    value: 'sync.heron-updates.test',
    description: 'A command server that three machines call',
  },
  { value: campaign.infected.machine, description: 'The laptop on which the intrusion began' },
  { value: 'lärkspur.example', description: 'An international look-alike' },
  { value: '203.0.113.0/24', description: 'The block that the campaign rents from' },
  { value: 'payroll', description: 'A keyword: the real supplier and its imitation' },
];
