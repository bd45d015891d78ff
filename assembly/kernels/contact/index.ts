export { ContactCall } from './call';
export { contact } from './contact';
