import * as v from 'valibot';
import type { Action, Tool, ToolContext } from './tool';

type Scalar = v.GenericSchema & { options?: readonly string[] };
type Fields = Record<string, Scalar | v.OptionalSchema<Scalar, undefined>>;

interface Definition<F extends Fields, Context> {
  name: string;
  description: string;
  fields: F;
  prepare(input: v.InferOutput<v.ObjectSchema<F, undefined>>, context: Context): Action;
}

/** Makes a tool whose validation and JSON schema both come from `fields`. */
export function defineTool<F extends Fields, Context = ToolContext>(
  definition: Definition<F, Context>,
): Tool<Context> {
  const { name, description, fields } = definition;
  const schema = v.object(fields);
  return {
    name,
    description,
    inputSchema: jsonSchema(fields),
    prepare(input, context) {
      const parsed = v.safeParse(schema, withoutNulls(input));
      if (parsed.success) return definition.prepare(parsed.output, context);
      throw new Error(`Invalid input for ${name}. ${parsed.issues.map(explain).join(' ')}`);
    },
  };
}

export function text(description: string): v.GenericSchema<string> {
  return v.pipe(v.string(), v.description(description));
}

/** Text that goes to the operating system, which cannot take NUL. */
export function filledText(description: string): v.GenericSchema<string> {
  return v.pipe(text(description), v.nonEmpty('must not be empty'), v.excludes('\0', 'must not hold NUL'));
}

export function amount(description: string, min = 0): v.GenericSchema<number> {
  return v.pipe(v.number(), v.integer(), v.minValue(min), v.description(description));
}

export function flag(description: string): v.GenericSchema<boolean> {
  return v.pipe(v.boolean(), v.description(description));
}

function jsonSchema(fields: Fields): object {
  const entries = Object.entries(fields);
  const properties = entries.map(([key, field]): [string, object] => {
    const scalar = 'wrapped' in field ? field.wrapped : field;
    const type = scalar.options ? { type: 'string', enum: scalar.options } : { type: scalar.type };
    return [key, { ...type, description: v.getDescription(scalar) }];
  });
  const required = entries.filter(([, field]) => field.type !== 'optional').map(([key]) => key);
  return { type: 'object', properties: Object.fromEntries(properties), required };
}

/** Many models send null for a field that they mean to leave out. */
function withoutNulls(input: unknown): unknown {
  if (typeof input !== 'object' || input === null) return input;
  return Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null));
}

function explain(issue: v.BaseIssue<unknown>): string {
  const field = v.getDotPath(issue) ?? 'The input';
  return issue.input === undefined ? `${field} is missing.` : `${field}: ${issue.message}.`;
}
