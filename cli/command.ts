import type { Command } from 'commander';

/**
 * Declares a command and its options. The action imports the command's work only when it runs, since loading one SDK
 * costs more than a whole probe, and sets `process.exitCode`.
 */
export type DeclareCommand = (program: Command, signal: AbortSignal) => void;
