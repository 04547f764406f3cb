export const composeActions = {};
