import { BaseEdge, type EdgeProps } from '@xyflow/react';
import type { ReactNode } from 'react';

const WIDEST_BULGE = 80;

/** Joins two cards of one column. A longer arc bulges more, so that no two run together. */
export function Arc({ sourceX, sourceY, targetX, targetY, markerEnd }: EdgeProps): ReactNode {
  const bulge = Math.min(16 + Math.abs(targetY - sourceY) / 6, WIDEST_BULGE);
  const apex = Math.max(sourceX, targetX) + bulge;
  const path = `M${sourceX},${sourceY} C${apex},${sourceY} ${apex},${targetY} ${targetX},${targetY}`;
  return <BaseEdge path={path} markerEnd={markerEnd} strokeDasharray="4 3" />;
}
