/** The ways in which one build can be served. */
export interface Serving {
  http(): void;
  stdio?(): unknown;
}
