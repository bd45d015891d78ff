import type { Pack } from 'carom';
import type GUI from 'lil-gui';

export const DT = 1 / 60;

/** What the shell gives a scene. All of it is thrown away when the scene ends. */
export interface Context {
  pack: Pack;
  stage: HTMLElement;
  plots: HTMLElement;
  controls: GUI;
  /** Aborted when the scene ends. */
  signal: AbortSignal;
  /** Starts the scene again, with the settings as they now are. */
  restart(): void;
  isPaused(): boolean;
}

export interface Scene {
  /** The length of a step in s, if it is not `DT`. */
  dt?: number;
  /** One step of physics. The shell times it. */
  step(): void;
  /** `alpha` is how far the display is between the last two steps, from 0 to 1. */
  draw(alpha: number): void;
  /** True once there is nothing left to step. */
  isFinished?(): boolean;
}

export interface SceneModule {
  title: string;
  about: string;
  create(context: Context): Scene;
}
