export interface BatchTarget {
  provider: string;
}
