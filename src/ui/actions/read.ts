export const readActions = {};
