// Names that look the same are the same, and nobody is called Alshival.
import { command, expect, test } from '../../support/team.ts';

const TAKEN = 'Zoë Hall';
const LOOK_ALIKES = {
  'another case': 'zOË hALL',
  'a combining accent': TAKEN.normalize('NFD'),
  'Cyrillic letters': 'Z\u043e\u0451 \u041d\u0430ll',
  'full width': 'Ｚｏë Ｈａｌｌ',
  'a doubled space': 'Zoë  Hall',
  'a no-break space': 'Zoë\u00a0Hall',
  'capital I for l': 'Zoë HaII',
};
const ALSHIVALS = ['Alshival', 'alshival', 'ALSHIVAL', ' Alshival\u00a0', '\u0410l\u0455h\u0456v\u0430l', 'Ａｌｓｈｉｖａｌ', 'AIshivaI'];

test('a name that looks like one in use is taken', async ({ server, admin, enrol }) => {
  const [zoe, bo] = [await enrol(TAKEN), await enrol('Bo')];
  for (const [form, name] of Object.entries(LOOK_ALIKES)) {
    expect.soft((await admin.callRaw('users/invite', { name })).status, `inviting with ${form}`).toBe(409);
    expect.soft((await bo.callRaw('users/rename', { user_id: bo.id, name })).status, `renaming with ${form}`).toBe(409);
    expect.soft(await command(server, 'invite', name), form).toMatchObject({ exit: { code: 1 }, stdout: '', stderr: expect.stringMatching(/already called/) });
  }
  expect((await admin.overview()).users.map(({ name }) => name)).toEqual(['Admin', TAKEN, 'Bo']);

  await zoe.call('users/rename', { user_id: zoe.id, name: 'ZOË HALL' });
  for (const name of ['Zoë Hale', 'Зоя', '李明', '李朋']) await admin.call('users/invite', { name });
});

test('nobody can be called Alshival, in any form', async ({ server, admin }) => {
  for (const name of ALSHIVALS) {
    expect.soft([400, 409], `inviting ${name}`).toContain((await admin.callRaw('users/invite', { name })).status);
    expect.soft([400, 409], `renaming to ${name}`).toContain((await admin.callRaw('users/rename', { user_id: admin.id, name })).status);
    expect.soft(await command(server, 'invite', name), name).toMatchObject({ exit: { code: 1 }, stdout: '' });
  }
  expect((await admin.overview()).users.map(({ name }) => name)).toEqual(['Admin']);
  await admin.call('users/invite', { name: 'Al Shivaldi' });
});

test.describe('behind a proxy', () => {
  test.use({ auth: 'proxy' });

  test('such a person gets in under another name', async ({ server, admin }) => {
    // Node.js sends a header's characters as bytes.
    const utf8 = (text: string) => Buffer.from(text).toString('latin1');
    const arrive = async (id: string, email?: string) => {
      const headers = { ...server.person(utf8(id)).headers, 'X-Neural-Labs-Email': email && utf8(email) };
      expect((await server.request('/', { headers })).status, id).toBe(200);
    };
    await arrive(TAKEN);
    const refused = [...ALSHIVALS, ...Object.values(LOOK_ALIKES)].map((name) => name.trim());
    for (const [index, name] of [...new Set(refused)].entries()) {
      await arrive(name);
      await arrive(`id-${index}`, `${name}@corp.test`);
    }
    const plain = (name: string) => name.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ');
    const names = (await admin.overview()).users.slice(2).map(({ name }) => plain(name));
    expect(names).toHaveLength(2 * new Set(refused).size);
    expect(names.filter((name) => refused.map(plain).includes(name))).toEqual([]);
    expect(new Set(names).size).toBe(names.length);
  });
});
