/** What a simulation keeps on each node. `z` and `vz` are d3-force-3d's. @public */
export interface SimulationNodeDatum {
  index?: number | undefined;
  x?: number | undefined;
  y?: number | undefined;
  z?: number | undefined;
  vx?: number | undefined;
  vy?: number | undefined;
  vz?: number | undefined;
}

/** A link. Once it is in a simulation, its ends are the nodes themselves. @public */
export interface SimulationLinkDatum<Node extends SimulationNodeDatum> {
  source: Node | string | number;
  target: Node | string | number;
  index?: number | undefined;
}

/** Gives a value for each node or link. @public */
export type Accessor<Datum, Value = number> = (datum: Datum, index: number, data: Datum[]) => Value;

/** What a simulation needs of a force. @public */
export interface Force<Node extends SimulationNodeDatum> {
  (alpha: number): void;
  /** d3-force adds its random source, and d3-force-3d also its number of dimensions. */
  initialize(nodes: Node[], ...rest: unknown[]): void;
}

/** A node that a simulation has set up. */
export type PlacedNode = Record<keyof SimulationNodeDatum, number>;
