import { traceFile } from './cache.ts';
import { CONTAINERS, type Format, SHAPES, WRITERS } from './trace.ts';

const [format = '', count = '', ...options] = process.argv.slice(2);
const steps = Number(count.replace(/[,_]/g, ''));
const known: readonly string[] = [...CONTAINERS, ...SHAPES, 'gzip'];

if (!Object.hasOwn(WRITERS, format) || !(steps >= 5) || options.some((option) => !known.includes(option))) {
  console.error(`Usage: cli.ts FORMAT STEPS [${CONTAINERS.join('|')}] [${SHAPES.join('|')}] [gzip]`);
  console.error(`Formats: ${Object.keys(WRITERS).join(', ')}`);
  process.exit(2);
}

console.log(
  await traceFile({
    format: format as Format,
    steps,
    container: CONTAINERS.find((container) => options.includes(container)),
    shape: SHAPES.find((shape) => options.includes(shape)),
    gzip: options.includes('gzip'),
  }),
);
