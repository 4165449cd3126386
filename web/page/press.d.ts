// What wasm-bindgen makes of web/press.
export { default } from "./workbench.js";
export function pdf(manuscript: string): Uint8Array<ArrayBuffer>;
export function png(picture: string): Uint8Array<ArrayBuffer>;
