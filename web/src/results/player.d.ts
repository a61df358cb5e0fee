declare module "*/player.js" {
  export function startPlayer(player: Element, firstShown?: number): void;
}
