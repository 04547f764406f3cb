import { Title } from "../parts/controls.tsx";

export const Compare = () => <Title>Compare</Title>;
