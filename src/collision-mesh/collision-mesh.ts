/** Triangles or segments, prepared for queries. @public */
export class CollisionMesh {
  declare readonly dim: number;
}
