// vitest loads this through Vite, and so apart from the modules of the agent.
export default await /** @type {any} */ (globalThis).__sabot_runner__();
