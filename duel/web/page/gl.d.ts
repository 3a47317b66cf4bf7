// What the page's modules use of miniquad's gl.js.
declare const canvas: HTMLCanvasElement;
declare const wasm_exports: {
  key_down(code: number, modifiers: number, repeat: boolean): void;
  key_up(code: number, modifiers: number): void;
  key_press(character: number): void;
};
declare function into_sapp_keycode(code: string): number;
