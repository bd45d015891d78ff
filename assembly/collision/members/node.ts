// A vertex of a system in a world, while it has a contact or may be wet.
import { Row } from '../../core/lanes/rows';
import { Party } from './party';

@unmanaged export class Node {
  /** At the end of the beat, with its contacts' impulses so far. */
  velocity: Row;
  spin: Row;
  /** At the start of the beat. */
  position: Row;
  lastVelocity: Row;
  /** The acceleration that its own system is expected to give it, and the same of its spin. */
  gain: Row;
  spinGain: Row;
  /** Of its contacts, in this beat. */
  impulse: Row;
  /** Its spin without them. */
  freeSpin: Row;
  /** For a solid: what its contacts have pushed it with for many beats. */
  steadyForce: Row;
  /** The impulses that its system is owed: as a force, before its step, and after. */
  lasting: Row;
  early: Row;
  late: Row;
  /** While its system steps: the user's own force, and the motion that it was given. */
  ownForce: Row;
  givenVelocity: Row;
  givenSpin: Row;
  /** For a liquid's solve: the impulse that a trial pressure gives it. */
  trialImpulse: Row;

  party: Party;
  vertex: i32;
  inverseMass: f32;
  inverseInertia: f32;
  /** The sum of its contacts' steady loads. */
  borne: f32;
  /** Whether a contact has pushed it in this round, and in the last. */
  isPushed: bool;
  wasPushed: bool;
  padding: i64;

  @inline inverseMassIn(party: Party): f32 {
    return this.party == party ? this.inverseMass : 0;
  }
}
