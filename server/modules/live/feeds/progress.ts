import { stat } from 'node:fs/promises';
import type { FeedProgress } from '#contract/routes/data/live.ts';

/** How far one update of a feed has got. */
export class UpdateProgress {
  /** A feed of several files says how many. */
  files = 1;
  private filesDone = 0;
  private bytesDone = 0;
  private step: FeedProgress['step'] = 'downloading';
  private path: string | null = null;

  downloading(path: string): void {
    this.step = 'downloading';
    this.path = path;
  }

  async importing(): Promise<void> {
    const bytes = await this.bytesOfFile();
    this.path = null;
    this.bytesDone += bytes;
    this.step = 'importing';
  }

  fileEnded(): void {
    this.path = null;
    this.filesDone++;
  }

  async read(): Promise<FeedProgress> {
    const { step, files, filesDone, bytesDone } = this;
    const bytes = bytesDone + (await this.bytesOfFile());
    // A second try at a mirror is no further file.
    return { step, files, filesDone: Math.min(filesDone, files - 1), bytes };
  }

  /** The file does not exist until the publisher has begun to answer. */
  private async bytesOfFile(): Promise<number> {
    const file = this.path === null ? null : await stat(this.path).catch(() => null);
    return file?.size ?? 0;
  }
}
