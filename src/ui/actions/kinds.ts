export const kindActions = {};
