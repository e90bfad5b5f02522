export function startInputs() {}
