// The classic test functions and their shifted and rotated instances.
export * from './functions/instances';
