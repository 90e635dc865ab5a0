/** @type {(specifier: string, parent: string) => string} */
export const resolve = (specifier, parent) => import.meta.resolve(specifier, parent);
