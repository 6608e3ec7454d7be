// SIGKILL in the middle of writes must lose nothing that was acknowledged.
import { Random } from '../../exactness/random.ts';
import { until } from '../../support/wait.ts';
import type { Plan } from '../main.ts';
import { figure, none, type Finding } from '../report.ts';
import { onServer, rejectPanic } from '../servers.ts';
import { isCutOff } from './ledger.ts';
import { Office, type Errand } from './office.ts';

export function kills(plan: Pick<Plan, 'kills' | 'seed'>): Promise<Finding[]> {
  return onServer({ auth: 'accounts' }, async (server) => {
    const random = new Random(`kills ${plan.seed}`);
    const office = await Office.open(await server.signIn(), new Random(`writes ${plan.seed}`));
    const [lost, refused]: string[][] = [[], []];
    let interrupted = 0;
    const repeat = async (errand: Errand) => {
      try {
        for (;;) await errand();
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code === 'ECONNRESET') interrupted++;
        // A limit, such as Team Chat's rate, can come before the kill does.
        if (!isCutOff(error) && !String(error).includes('answered 429')) refused.push(String(error));
      }
    };

    for (let kill = 0; kill < plan.kills; kill++) {
      const enough = office.ledger.acknowledged + random.between(10, 80);
      const writers = Object.values(office.errands).map(repeat);
      await until(() => `writes to be acknowledged. ${refused}`, () => office.ledger.acknowledged >= enough);
      await server.terminate('SIGKILL');
      await Promise.all(writers);
      rejectPanic(server);
      await server.restart();
      lost.push(...(await office.audit()));
    }
    return [
      figure('Kills', plan.kills),
      figure('Writes acknowledged', office.ledger.acknowledged),
      figure('Requests cut off by a kill', interrupted),
      none('Acknowledged writes lost or changed', lost),
      none('Writes refused', refused),
    ];
  });
}
