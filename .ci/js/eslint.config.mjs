import js from "@eslint/js";

// Unknown names are left to TypeScript, which knows the browser's.
export default [js.configs.recommended, { rules: { "no-undef": "off" } }];
