/** The product's logo and name. */
export function Brand() {
  return (
    <span class="brand">
      <svg viewBox="0 0 28 16" aria-hidden="true">
        <path d="M8 0h12a8 8 0 0 1 0 16c-3 0-3.5-3-6-3s-3 3-6 3A8 8 0 0 1 8 0z" />
      </svg>
      egocast
    </span>
  );
}
