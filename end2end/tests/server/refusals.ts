import { expect } from '../../support/fixtures.ts';
import type { Reply } from '../../support/http.ts';

/** Checks the status, and the shape that every error shares. */
export function expectError(reply: Reply, status: number): void {
  expect({ status: reply.status, body: reply.body ?? reply.text }).toMatchObject({
    status,
    body: { code: expect.stringMatching(/^[a-z_]+$/), message: expect.stringMatching(/\w/) },
  });
}
