export interface Conversations {
  provider: string;
}
