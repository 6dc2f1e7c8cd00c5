import { z } from 'zod';

const MIN_PASSWORD_LENGTH = 10;

export const email = z
  .string()
  .trim()
  .toLowerCase()
  .max(320)
  .regex(/^[^\s@:]+@[^\s@:]+$/, 'Enter an e-mail address, such as name@example.com');

export const newPassword = z
  .string()
  .min(MIN_PASSWORD_LENGTH, `Use at least ${MIN_PASSWORD_LENGTH} characters`)
  .max(1024);

export const tenantName = z.string().trim().min(1, 'Enter the name of the organization').max(100);
