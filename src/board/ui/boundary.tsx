import { Component, type ReactNode } from "react";

interface Props {
  fallback: ReactNode;
  /** The children get another try when this changes. */
  resetOn: string;
  children: ReactNode;
}

/** Shows `fallback` where its children could not be drawn. React reports the fault to the console. */
export class Boundary extends Component<Props, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true };
  }

  override componentDidUpdate({ resetOn }: Props): void {
    if (this.state.failed && resetOn !== this.props.resetOn) this.setState({ failed: false });
  }

  override render(): ReactNode {
    return this.state.failed ? this.props.fallback : this.props.children;
  }
}
