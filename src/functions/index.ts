export { type Expression, expression } from './expressions/expression.ts';
export {
  expandFunctionNames,
  listFunctions,
  type TestFunction,
  type TestFunctionSettings,
  testFunction,
} from './test-function.ts';
