export { contact, ContactCall } from './contact';
