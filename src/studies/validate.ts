// Converts zod's issues to one message that names the path, the requirement and the value.

import * as z from 'zod/mini';
import { toDotPath } from 'zod/v4/core';
import type { ErrorCode } from '../core/diagnostics.ts';
import { createUnknownNameError, describeValue, InputError } from '../core/errors.ts';
import { type Message, message, param } from '../core/message.ts';

type Issue = z.core.$ZodIssue;

const TYPE_NAMES: Readonly<Record<string, string>> = {
  int: 'an integer',
  number: 'a number',
  string: 'a string',
  boolean: 'true or false',
  array: 'an array',
  object: 'an object',
  record: 'an object',
};

function describeIssue(issue: z.core.$ZodRawIssue): string | undefined {
  const received = `received ${describeValue(issue.input)}.`;
  switch (issue.code) {
    case 'invalid_type':
      return issue.input === undefined ? 'is missing.' : `must be ${TYPE_NAMES[issue.expected]}; ${received}`;
    case 'invalid_value':
      return `must be one of ${issue.values.join(', ')}; ${received}`;
    case 'too_small':
      if (typeof issue.input === 'number')
        return `must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}; ${received}`;
      return Number(issue.minimum) > 1 ? `must have at least ${issue.minimum} items.` : 'must not be empty.';
    case 'too_big':
      return typeof issue.input === 'number'
        ? `must be at most ${issue.maximum}; ${received}`
        : `is too long: the limit is ${issue.maximum}.`;
    case 'unrecognized_keys': {
      const known = Object.keys((issue.inst as z.ZodMiniObject).shape).filter((key) => key !== '$schema');
      return `has an unknown key. ${createUnknownNameError('setting', issue.keys[0], known).message}`;
    }
    default:
      return `can't be ${describeValue(issue.input)}.`;
  }
}

/** For a union, the issue of the alternative that matches the value's type is the most specific. */
function findMostSpecificIssue(issues: readonly Issue[]): Issue {
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  if (issue.code !== 'invalid_union') return issue;
  const matchingIssues = issue.errors.find(([first]) => first.code !== 'invalid_type' || first.path.length > 0);
  if (!matchingIssues) return issue;
  const inner = findMostSpecificIssue(matchingIssues);
  return { ...inner, path: [...issue.path, ...inner.path] };
}

/** Names a path by its keys, in dot notation. `subject` names the root, such as "The study". */
export function validateSchema<Schema extends z.ZodMiniType>(
  schema: Schema,
  value: unknown,
  subject: string,
  describePath = (path: readonly PropertyKey[]): string | Message => `${subject}'s ${toDotPath(path)}`,
  code: ErrorCode = 'malformed-input',
): z.infer<Schema> {
  const result = z.safeParse(schema, value, { error: describeIssue });
  if (result.success) return result.data;
  const { path, message: requirement } = findMostSpecificIssue(result.error.issues);
  const text = message`${path.length > 0 ? describePath(path) : subject} ${requirement}`;
  throw new InputError(code, text, { path: toDotPath(path) });
}

/** As `validateSchema`, for the settings of a call: a top-level key is a parameter reference. */
export function validateSettings<Schema extends z.ZodMiniType>(
  schema: Schema,
  value: unknown,
  subject: string,
): z.infer<Schema> {
  const describePath = (path: readonly PropertyKey[]): Message =>
    path.length === 1 ? [param(String(path[0]))] : [`${subject}'s ${toDotPath(path)}`];
  return validateSchema(schema, value, subject, describePath, 'invalid-setting');
}
